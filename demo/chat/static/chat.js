import { element } from "./element.js";
import { attachSampleInvoices, sendWithFiles } from "./files.js";
import { openPreview } from "./preview.js";

const GROUP = "team";
const $ = (id) => document.getElementById(id);

const people = await (await fetch("/chat/people")).json();
const remembered = sessionStorage.login ?? localStorage.login; // a tab keeps its own, so that two can be two people
const state = { login: (people.find(({ login }) => login === remembered) ?? people[0]).login, chat: "dm", seen: {}, polls: 0, shownPoll: 0 };
const drawn = new Map(); // an entry's key, to its element and the data that it was drawn from

function avatar(login) {
  const index = people.findIndex((person) => person.login === login);
  return index < 0 ? element("span", "avatar bot", "办") : element("span", `avatar tone${index}`, people[index].name.at(-1));
}

async function send(fields) {
  const body = { id: crypto.randomUUID(), login: state.login, ...(state.chat === "group" && { group: GROUP }), ...fields };
  const headers = { "Content-Type": "application/json" };
  const response = await fetch("/im/browser", { method: "POST", headers, body: JSON.stringify(body) }).catch(() => null);
  setTimeout(poll, 60);
  const problem = response?.status === 413 ? "文件太大，没有发出。请分开发送。" : "没有发出，请再试一次。";
  Object.assign($("problem"), { hidden: Boolean(response?.ok), textContent: problem });
  return response?.ok;
}

function drawCard(card) {
  const isQuestion = card.buttons.length > 0 && !card.code;
  const fields = card.fields.flatMap(([label, value]) => [element("dt", "", label), element("dd", "", value)]);
  const buttons = card.buttons.map(({ key, label }, index) => {
    const button = element("button", index || isQuestion ? "" : "primary", label);
    button.onclick = () => send({ card: card.id, text: key });
    return button;
  });
  const foot = card.status
    ? element("div", `outcome ${card.status === "已完成" ? "done" : ""}`, card.status)
    : element("div", "buttons", ...buttons);
  const head = [element("h3", "", card.title), element("small", "", card.note)];
  return element("div", isQuestion ? "card question" : "card", ...head, element("dl", "", ...fields), foot);
}

function drawFile({ id, file, picture }) {
  const link = Object.assign(element("a", `bubble ${picture ? "picture" : "file"}`), { href: `/chat/files/${id}` });
  if (picture) {
    link.target = "_blank";
    link.append(Object.assign(new Image(), { src: link.href, alt: file.name, onload: scrollDown }));
  } else {
    const facts = element("div", "", file.name, element("small", "", `${Math.ceil(file.size / 1024)} KB · 点击下载`));
    link.append(element("span", "avatar", file.name.split(".").at(-1).slice(0, 4)), facts);
  }
  return link;
}

function drawText({ text = "", html, sent = [] }) {
  const bubble = element("div", "bubble", ...sent.map((name) => element("div", "sent", name)), text);
  if (html) bubble.innerHTML = html; // sanitised by the web egress
  for (const link of bubble.querySelectorAll("a")) link.target = "_blank";
  for (const table of bubble.querySelectorAll("table")) labelCells(table);
  return bubble;
}

// On a phone a wide table becomes a list, in which each cell needs its heading.
function labelCells(table) {
  const headings = [...table.querySelectorAll("th")].map((cell) => cell.textContent);
  table.classList.toggle("wide", headings.length > 2);
  table.classList.toggle("numbered", ["#", "序号"].includes(headings[0]));
  for (const cell of table.querySelectorAll("td")) cell.dataset.heading = headings[cell.cellIndex] ?? "";
}

function scrollDown() {
  $("scroller").scrollTop = $("scroller").scrollHeight;
}

function draw(entry) {
  const bubble = entry.card ? drawCard(entry.card) : entry.file ? drawFile(entry) : drawText(entry);
  const name = people.find((person) => person.login === entry.login)?.name ?? "小办";
  const time = new Date(entry.at * 1000).toLocaleTimeString("zh-CN", { hour: "2-digit", minute: "2-digit" });
  const byline = element("small", "", `${name} ${time}`);
  if (entry.html) byline.append(Object.assign(element("button", "", "各渠道预览"), { onclick: () => openPreview(entry.id) }));
  const body = element("div", "body", byline, bubble);
  return element("div", entry.login === state.login ? "message mine" : "message", avatar(entry.login), body);
}

function show(transcripts) {
  const { entries, waiting } = transcripts[state.chat];
  let changed = false;
  for (const entry of entries) {
    const data = JSON.stringify(entry), earlier = drawn.get(entry.key);
    if (earlier?.data === data) continue;
    const node = draw(entry);
    earlier ? earlier.node.replaceWith(node) : $("messages").append(node);
    drawn.set(entry.key, { node, data });
    changed = true;
  }
  $("welcome").hidden = entries.length > 0 || state.chat === "mail";
  setStatus(waiting);
  if (changed) scrollDown();
  showUnread(transcripts);
}

function showUnread(transcripts) {
  for (const button of document.querySelectorAll("nav button")) {
    const { chat = "dm", login = state.login } = button.dataset, key = `${login} ${chat}`;
    const count = chat === "dm" ? transcripts.told[login] : transcripts[chat].entries.length;
    if ((chat === state.chat && login === state.login) || !(key in state.seen)) state.seen[key] = count;
    const unread = button.dataset.login === state.login ? 0 : count - state.seen[key]; // one's own show on the chat
    Object.assign(button.querySelector("i"), { hidden: unread <= 0, textContent: unread });
  }
  $("switch").querySelector("i").hidden = !document.querySelector("nav i:not([hidden])");
}

function setStatus(text) {
  Object.assign($("status"), { hidden: !text, textContent: text });
}

async function poll() {
  const number = ++state.polls;
  try {
    const transcripts = await (await fetch(`/chat/messages?login=${state.login}`)).json();
    if (number <= state.shownPoll) return; // overtaken, or asked for before a switch
    state.shownPoll = number;
    show(transcripts);
  } catch {
    setStatus("连不上小办，正在重试…");
  }
}

function showMenu(isOpen) {
  document.body.classList.toggle("menu-open", isOpen);
  $("switch").ariaExpanded = isOpen;
}

function open(change) {
  Object.assign(state, change, { shownPoll: state.polls });
  sessionStorage.login = localStorage.login = state.login;
  showMenu(false);
  drawn.clear();
  $("messages").replaceChildren();
  for (const button of document.querySelectorAll("nav button")) {
    button.ariaPressed = button.dataset.chat === state.chat || button.dataset.login === state.login;
  }
  const inGroup = state.chat === "group", me = people.find((person) => person.login === state.login);
  [$("title").textContent, $("subtitle").textContent] = {
    dm: ["小办", `${me.name} · ${me.department} · ${me.title}`],
    group: ["项目协作群", "涉及个人的内容，小办会改为私聊发送"],
    mail: ["演示邮箱", "对小办说“把结果发邮件给陈静”。邮件只到这里，不会发往外部"],
  }[state.chat];
  $("me").textContent = `${me.name} · 切换`;
  const suggest = (text) => Object.assign(element("button", "", text), { onclick: () => send({ text }) });
  const samples = Object.assign(element("button", "", "＋ 示例发票"), { onclick: () => attachSampleInvoices(me.login) });
  $("suggestions").replaceChildren(...me.suggestions.map(suggest), samples);
  $("footer").hidden = state.chat === "mail";
  $("preview").hidden = true;
  $("text").placeholder = inGroup ? "@小办 …" : "问点什么，比如“我的待办”";
  if (matchMedia("(hover: hover)").matches) $("text").focus(); // a phone's keyboard would cover the chat
  poll();
}

for (const person of people) {
  const label = element("div", "", element("b", "", person.name), element("small", "", `${person.title} · ${person.login}`));
  const button = element("button", "", avatar(person.login), label, Object.assign(element("i", ""), { hidden: true }));
  button.dataset.login = person.login;
  button.onclick = () => open({ login: person.login });
  $("people").append(button);
}
for (const button of $("chats").children) button.onclick = () => open({ chat: button.dataset.chat });
$("composer").onsubmit = async (event) => {
  event.preventDefault();
  const text = $("text").value.trim();
  $("text").value = "";
  if (!(await sendWithFiles((files) => (text || files.length > 0) && send({ text, files })))) $("text").value = text;
};
new ResizeObserver(scrollDown).observe($("footer"));
$("switch").onclick = () => showMenu(true);
$("shade").onclick = () => showMenu(false);

open({});
setInterval(poll, 500);
