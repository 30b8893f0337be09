// The files that will go with the next message: chosen, pasted or dropped.
import { element } from "./element.js";

const [button, picker, tray] = ["attach", "files", "attached"].map((id) => document.getElementById(id));
let attached = [];

function show(files) {
  attached = files;
  const chip = (file) =>
    Object.assign(element("button", "", `${file.name} ×`), {
      ariaLabel: `移除 ${file.name}`,
      onclick: () => show(attached.filter((other) => other !== file)),
    });
  tray.replaceChildren(...files.map(chip));
}

function attach(event, files) {
  if (files.length === 0) return;
  event.preventDefault();
  show([...attached, ...files]);
  document.getElementById("text").focus();
}

export async function attachSampleInvoices(login) {
  const invoices = await (await fetch(`/chat/invoices?login=${login}`)).json();
  show(Object.entries(invoices).map(([name, xml]) => new File([xml], name)));
}

function encoded(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, content: reader.result.split(",")[1] ?? "" });
    reader.onerror = reject;
    reader.readAsDataURL(file);
  });
}

// Whether `send` took the files. If not, they stay attached.
export async function sendWithFiles(send) {
  const files = attached;
  show([]);
  const isSent = await Promise.all(files.map(encoded)).then(send, () => false);
  if (!isSent) show([...files, ...attached]);
  return isSent;
}

button.onclick = () => picker.click();
picker.onchange = (event) => {
  attach(event, picker.files);
  picker.value = ""; // so that the same file can be chosen again
};
document.onpaste = (event) => event.clipboardData.types.includes("text/plain") || attach(event, event.clipboardData.files);
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => attach(event, event.dataTransfer.files);
