roles:
  admin: {e9_roles: [OA管理员], people: [oaadmin]}
  hr: {e9_roles: [人事专员]}
  buyer: {e9_roles: [采购员]}
  vp: {people: [vp]}

packs:
  e9:
    approve_workflows: all
