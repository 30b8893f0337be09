"""The protobuf frame of Feishu's long connection, declared here so that no generated code is needed."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any, Self

CONTROL, DATA = 0, 1

_MESSAGES = {  # fields are numbered from 1, in this order
    "Header": {"key": "TYPE_STRING", "value": "TYPE_STRING"},
    "Frame": {
        "seq_id": "TYPE_UINT64",
        "log_id": "TYPE_UINT64",
        "service": "TYPE_INT32",
        "method": "TYPE_INT32",
        "headers": "TYPE_MESSAGE",
        "payload_encoding": "TYPE_STRING",
        "payload_type": "TYPE_STRING",
        "payload": "TYPE_BYTES",
        "log_id_new": "TYPE_STRING",
    },
}


@cache
def _wire_class() -> Any:
    # Slow to import, and only this platform's long connection needs it.
    from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

    file = descriptor_pb2.FileDescriptorProto(name="feishu_frame.proto")
    for name, fields in _MESSAGES.items():
        message = file.message_type.add(name=name)
        for number, (field_name, kind) in enumerate(fields.items(), start=1):
            many = {"label": "LABEL_REPEATED", "type_name": "Header"} if kind == "TYPE_MESSAGE" else {}
            message.field.add(name=field_name, number=number, type=kind, **{"label": "LABEL_OPTIONAL"} | many)
    return message_factory.GetMessages([file], descriptor_pool.DescriptorPool())["Frame"]


@dataclass(frozen=True)
class Frame:
    service: int
    method: int
    headers: dict[str, str] = field(default_factory=dict)
    payload: bytes = b""
    seq_id: int = 0
    log_id: int = 0
    payload_encoding: str = ""
    payload_type: str = ""
    log_id_new: str = ""

    @classmethod
    def decode(cls, data: bytes) -> Self:
        wire = _wire_class().FromString(data)
        values = {name: getattr(wire, name) for name in _MESSAGES["Frame"]}
        values["headers"] = {header.key: header.value for header in wire.headers}
        return cls(**values)

    def encode(self) -> bytes:
        headers = [{"key": key, "value": value} for key, value in self.headers.items()]
        return bytes(_wire_class()(**vars(self) | {"headers": headers}).SerializeToString())
