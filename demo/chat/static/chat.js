const GROUP = "team";
const SUGGESTIONS = ["我的待办", "同意第1条", "我的报销到哪了", "陈静的电话", "帮助"];
const $ = (id) => document.getElementById(id);

const people = await (await fetch("/chat/people")).json();
const state = { login: people[0].login, chat: "dm", seen: {}, polls: 0, shownPoll: 0 };
const drawn = new Map(); // an entry's key, to its element and the data that it was drawn from

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function avatar(login) {
  const index = people.findIndex((person) => person.login === login);
  return index < 0 ? element("span", "avatar bot", "办") : element("span", `avatar tone${index}`, people[index].name.at(-1));
}

async function send(fields) {
  const body = { id: crypto.randomUUID(), login: state.login, ...(state.chat === "group" && { group: GROUP }), ...fields };
  const headers = { "Content-Type": "application/json" };
  const response = await fetch("/im/browser", { method: "POST", headers, body: JSON.stringify(body) }).catch(() => null);
  setTimeout(poll, 60);
  return response?.ok;
}

function drawCard(card) {
  const fields = card.fields.flatMap(([label, value]) => [element("dt", "", label), element("dd", "", value)]);
  const buttons = card.buttons.map(({ key, label }, index) => {
    const button = element("button", index ? "" : "primary", label);
    button.onclick = () => send({ card: card.id, text: key });
    return button;
  });
  const foot = card.status
    ? element("div", `outcome ${card.status === "已完成" ? "done" : ""}`, card.status)
    : element("div", "buttons", ...buttons);
  return element("div", "card", element("h3", "", card.title), element("small", "", card.note), element("dl", "", ...fields), foot);
}

function draw(entry) {
  const bubble = entry.card ? drawCard(entry.card) : element("div", "bubble", entry.text ?? "");
  if (entry.html) bubble.innerHTML = entry.html; // sanitised by the web egress
  const name = people.find((person) => person.login === entry.login)?.name ?? "小办";
  const time = new Date(entry.at * 1000).toLocaleTimeString("zh-CN", { hour: "2-digit", minute: "2-digit" });
  const body = element("div", "body", element("small", "", `${name} ${time}`), bubble);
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
  $("welcome").hidden = entries.length > 0;
  setStatus(waiting ? "小办正在处理…" : "");
  if (changed) $("scroller").scrollTop = $("scroller").scrollHeight;
  for (const button of $("chats").children) {
    const chat = button.dataset.chat, key = `${state.login} ${chat}`, count = transcripts[chat].entries.length;
    if (chat === state.chat || !(key in state.seen)) state.seen[key] = count;
    Object.assign(button.querySelector("i"), { hidden: count <= state.seen[key], textContent: count - state.seen[key] });
  }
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

function open(change) {
  Object.assign(state, change, { shownPoll: state.polls });
  drawn.clear();
  $("messages").replaceChildren();
  for (const button of document.querySelectorAll("nav button")) {
    button.ariaPressed = button.dataset.chat === state.chat || button.dataset.login === state.login;
  }
  const inGroup = state.chat === "group", me = people.find((person) => person.login === state.login);
  $("title").textContent = inGroup ? "项目协作群" : "小办";
  $("subtitle").textContent = inGroup ? "涉及个人的内容，小办会改为私聊发送" : `${me.name} · ${me.department} · ${me.title}`;
  $("text").placeholder = inGroup ? "@小办 …" : "问点什么，比如“我的待办”";
  $("text").focus();
  poll();
}

for (const person of people) {
  const label = element("div", "", element("b", "", person.name), element("small", "", `${person.title} · ${person.login}`));
  const button = element("button", "", avatar(person.login), label);
  button.dataset.login = person.login;
  button.onclick = () => open({ login: person.login });
  $("people").append(button);
}
for (const button of $("chats").children) button.onclick = () => open({ chat: button.dataset.chat });
for (const text of SUGGESTIONS) {
  $("suggestions").append(Object.assign(element("button", "", text), { onclick: () => send({ text }) }));
}
$("composer").onsubmit = async (event) => {
  event.preventDefault();
  const text = $("text").value.replace("@小办", "").trim();
  $("text").value = "";
  if (text && !(await send({ text }))) $("text").value = text;
};

open({});
setInterval(poll, 500);
