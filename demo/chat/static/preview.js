import { element } from "./element.js";

const [panel, tabs, parts] = ["preview", "channels", "parts"].map((id) => document.getElementById(id));
let chosen = "wecom";

export async function openPreview(id) {
  const channels = await (await fetch(`/chat/previews/${id}`)).json();
  const choose = (markup) => {
    chosen = markup;
    channels.forEach((channel, index) => (tabs.children[index].ariaPressed = channel.markup === chosen));
    const { messages, files } = channels.find((channel) => channel.markup === chosen);
    parts.replaceChildren(...messages.flatMap(drawMessage), ...files.map((name) => element("small", "", `附件：${name}`)));
  };
  tabs.replaceChildren(
    ...channels.map(({ label, markup }) => Object.assign(element("button", "", label), { onclick: () => choose(markup) })),
  );
  choose(chosen);
  panel.hidden = false;
}

function drawMessage({ source, bytes, html }, index, all) {
  const heading = element("small", "", `第 ${index + 1} 条，共 ${all.length} 条 · ${bytes} 字节`);
  const text = element("pre", "", source);
  if (!html) return [heading, element("div", "bubble", text)];
  const bubble = Object.assign(element("div", "bubble"), { innerHTML: html }); // made safe by the egress
  for (const link of bubble.querySelectorAll("a")) link.target = "_blank";
  return [heading, bubble, element("details", "", element("summary", "", "实际发送的内容"), text)];
}

document.getElementById("close").onclick = () => (panel.hidden = true);
