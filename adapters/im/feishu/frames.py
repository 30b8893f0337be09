"""The protobuf frame of Feishu's long connection, declared here so that no generated code is needed."""

from dataclasses import dataclass, field
from typing import Any, Self

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

CONTROL, DATA = 0, 1

_Field = descriptor_pb2.FieldDescriptorProto
_MESSAGES = {  # fields are numbered from 1, in this order
    "Header": {"key": _Field.TYPE_STRING, "value": _Field.TYPE_STRING},
    "Frame": {
        "seq_id": _Field.TYPE_UINT64,
        "log_id": _Field.TYPE_UINT64,
        "service": _Field.TYPE_INT32,
        "method": _Field.TYPE_INT32,
        "headers": _Field.TYPE_MESSAGE,
        "payload_encoding": _Field.TYPE_STRING,
        "payload_type": _Field.TYPE_STRING,
        "payload": _Field.TYPE_BYTES,
        "log_id_new": _Field.TYPE_STRING,
    },
}


def _wire_class() -> Any:
    file = descriptor_pb2.FileDescriptorProto(name="feishu_frame.proto")
    for name, fields in _MESSAGES.items():
        message = file.message_type.add(name=name)
        for number, (field_name, kind) in enumerate(fields.items(), start=1):
            added = message.field.add(name=field_name, number=number, type=kind, label=_Field.LABEL_OPTIONAL)
            if kind == _Field.TYPE_MESSAGE:
                added.label, added.type_name = _Field.LABEL_REPEATED, "Header"
    return message_factory.GetMessages([file], descriptor_pool.DescriptorPool())["Frame"]


_Wire = _wire_class()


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
        wire = _Wire.FromString(data)
        values = {name: getattr(wire, name) for name in _MESSAGES["Frame"]}
        values["headers"] = {header.key: header.value for header in wire.headers}
        return cls(**values)

    def encode(self) -> bytes:
        headers = [{"key": key, "value": value} for key, value in self.headers.items()]
        return bytes(_Wire(**vars(self) | {"headers": headers}).SerializeToString())
