# Faults in the settings, xiaoban.yaml and the staff file. The format is in ../translation.py.
there is no push target named {}; output.targets has: 没有名为 {} 的推送目标；output.targets 里有
'write manager, {person: {}} or {role: {}}': '请写 manager、{person: {}} 或 {role: {}}'
'write manager, {person: LOGIN} or {role: NAME}': '请写 manager、{person: 账号} 或 {role: 角色}'
window_hours adds figures up, so the rule needs amount or people: window_hours 用来累计数值，所以规则里要有 amount 或 people
write it like 21:00-08:00: 请写成 21:00-08:00 这样
is none of: 不在可选范围内：
give either token, its place in the reply, or cookie, its name: token（它在应答里的位置）和 cookie（它的名字）要写且只写一个
give either body or form: body 和 form 只能写一个
two codes of {} have one word, so it could not be sent back: '{} 有两个代码对应同一个词，无法反查'
give either url or url_env: url 和 url_env 要写且只写一个
expected keys and values at the top level: '每行要写成键值对'
unknown key: 不认识这个键
env is not saved as UTF-8: env 不是 UTF-8 编码，请另存为 UTF-8
is no setting: 不是小办的设置项
is no setting, and is ignored: 不是小办的设置项，已忽略
name the roles or departments that may read it: 请写明哪些角色或部门可以看
give either command or url: command 和 url 要写且只写一个
goes with: 只能搭配
is not a bare name such as oa.example.com or *.example.com: 要写成不带协议和路径的域名，如 oa.example.com 或 *.example.com
is not one of: 不在可选范围内：
type must be mail, legacy, or a platform's name and -webhook: type 只能是 mail、legacy，或者平台名加 -webhook
is not valid JSON: 不是有效的 JSON
Did you mean {}?: 是想写 {} 吗？
must have at least {} characters: 至少要有 {} 个字符
the knowledge folder {} cannot be listed: 无法列出知识库文件夹 {}
the address book has not been synced yet: 通讯录还没有同步
is neither yes nor no. Write 是 or 否: 看不出是否在职。请写“是”或“否”
has an id for {}; the platforms are: 填了 {} 的账号，但平台只有
the column {} would be ignored: “{}”这一列不会被读取
'the address book came back empty: check the app''s visible range': 读到的通讯录是空的：请检查应用的可见范围
Celery has stopped; the log above has the cause. Check XIAOBAN_REDIS_URL: Celery 已停止，原因见上面的日志。请检查 XIAOBAN_REDIS_URL
the role {} needs {}. On one machine, `xiaoban serve` will do: '{} 进程需要 {}。只有一台机器时，用 `xiaoban serve` 就行'
names {}, but Xiaoban keeps its own data only in MySQL, MariaDB or SQLite: 指向 {}，但小办自己的数据只能存在 MySQL、MariaDB 或 SQLite 里
cannot prepare the database ({}): 无法初始化数据库（{}）
the database ({}) was written by a newer release: 数据库（{}）是更新版本的小办写入的
XIAOBAN_SKILLS_PATH names {}, which is not a folder: XIAOBAN_SKILLS_PATH 里的 {} 不是文件夹
is not a connection of type sql in xiaoban.yaml: 不是 xiaoban.yaml 里 sql 类型的连接
must hold {url}, {path}, {encoded_url} or {encoded_path}, and no other name: 必须含有 {url}、{path}、{encoded_url} 或 {encoded_path}，且不能有别的名字
identity.e9_columns names {}; the platforms are: identity.e9_columns 里写了 {}，但平台只有
identity.e9_columns.{} must be a column of hrmresource, or cus_fielddata.NAME: identity.e9_columns.{} 必须是 hrmresource 的列，或 cus_fielddata.列名
E9 has no workflow {}, so that entry does nothing: E9 里没有 {} 这个流程，这一项不起作用
no field of E9 is labelled {}. Unless an answer shows just that label, the entry closes nothing: E9 里没有叫 {} 的字段。除非回答里正好有这个名称，否则这一项不会隐藏任何内容
the file is empty or gone. To have no settings, write {} in it: 文件是空的，或者不见了。确实不要任何设置，请在里面写 {}
XIAOBAN_DATA_DIR cannot be made: 无法创建 XIAOBAN_DATA_DIR
XIAOBAN_REDIS_URL is not a Redis URL such as redis://host:6379/0: XIAOBAN_REDIS_URL 不是 Redis 地址，应形如 redis://host:6379/0
names {}, which is not a folder: 指向的 {} 不是文件夹
knowledge.folders names {}, which is not a folder inside: knowledge.folders 里的 {} 不是这个文件夹的子文件夹：
chats.groups.{} opens search_knowledge, which would show it limited folders. Take it out: chats.groups.{} 开放了 search_knowledge，群里会看到受限的文件夹。请去掉它
'xiaoban.yaml has an mcp section, which needs: {} -m pip install -U mcp': xiaoban.yaml 里有 mcp，需要先运行：{} -m pip install -U mcp
its skills will work when it is back: 它恢复后，技能即可使用
restart the bot when it is back: 它恢复后，请重启小办
the server has no such tool, only: 这个服务没有该工具，只有
office or identity.directory is {}, so {} must be set: office 或 identity.directory 是 {}，所以必须设置 {}
'type: {} names none of the platforms': 'type: {} 不是这些平台之一：'
a field has a character that {} lacks: 有字段含有 {} 编码不支持的字符
must be a whole address that starts with http:// or https://: 必须是以 http:// 或 https:// 开头的完整地址
there is no such pack: 没有这个技能包
is not under connections: 不在 connections 里
the environment variable {} is not set: 没有设置环境变量 {}
approvals.rules names {}, which is not a skill that writes: approvals.rules 里的 {} 不是办理类技能
tasks.run_as names {}, which is not a workflow: tasks.run_as 里的 {} 不是文件里的工作流
there is no such skill: 没有这项技能
If not, declare it under roles: 确实要用它，请在 roles 下声明
Declare it under roles: 确实要用它，请在 roles 下声明
': line {}: ': ' 第 {} 行：'
', line {}: ': ' 第 {} 行：'
write it as NAME=value, with an ASCII = and every quote closed: 请写成 NAME=value，等号用半角，引号要成对
': not valid YAML at line {}: {} is already set at line {}. Join the two': ' 第 {} 行：{} 在第 {} 行已经写过了，请合并'
'not valid YAML at line {}: {} is already set at line {}. Join the two': '{1} 在第 {2} 行已经写过了'
': not valid YAML at line {}: a tab, where YAML takes only spaces': ' 第 {} 行：缩进不能用 Tab，请改成空格'
'not valid YAML at line {}: a tab, where YAML takes only spaces': 缩进不能用 Tab，请改成空格
': not valid YAML at line {}: {rest}': ' 第 {} 行：格式不对，请检查这一行和上一行的缩进、冒号、引号和括号，标点要用英文的（{}）'
'not valid YAML at line {}: {rest}': 格式不对，请检查这一行和上一行的缩进、冒号、引号和括号，标点要用英文的（{1}）
not valid YAML: YAML 格式不对
is already set at line {}. Join the two: 在第 {} 行已经写过了，请合并
no skill is named {}: 没有 {} 这项技能
nobody has the role {}: 没有 {} 这个角色
is also listed at line {}: 在第 {} 行也有，请删掉一行
nothing uses the role {}: 没有地方用到 {} 这个角色
the pack {} is switched off in configuration: 技能包 {} 已在配置里停用
is switched off in configuration: 已在配置里停用
the pack uses only: 这个技能包只用到
the pack uses none of your connections: 这个技能包不用任何自定义连接
cannot listen on {}. If another program has that port, stop it or give --port: 无法监听 {}。如果端口被别的程序占用，请停掉它，或用 --port 换一个
.env cannot be read by this user: 当前用户无法读取 .env
