# Swagger 2.0 with the habits of springfox and YApi. Invented.
swagger: "2.0"
host: http://127.0.0.1:8080
basePath: /api
paths:
  /order/list:
    get:
      tags: [订单管理]
      summary: 查询订单列表
      operationId: listUsingGET_1
      produces: ["*/*"]
      parameters:
        - {name: Authorization, in: header, type: string, required: true, default: Bearer saved-token}
        - {name: X-Tenant, in: header, type: string, required: true, default: saved-tenant}
        - {name: access_token, in: query, type: string, default: saved-token}
        - {name: customerName, in: query, type: string, description: 客户名称}
        - {name: status, in: query, type: integer, description: "订单状态：0->待付款；1->待发货"}
        - {name: "params[since]", in: query, type: string, format: date-time, description: 起始时间}
        - {name: pageNum, in: query, type: string}
        - {name: pageSize, in: query, type: integer, maximum: 2}
      responses:
        200: {schema: {$ref: "#/definitions/Result«Page«订单»»"}}
  order/{id}:
    parameters: [{name: id, in: path, type: integer, description: 订单编号}]
    get:
      tags: [订单管理]
      summary: 订单详情
      responses:
        200: {schema: {$ref: "#/definitions/Result%C2%AB%E8%AE%A2%E5%8D%95%C2%BB"}}
    put:
      tags: [订单管理]
      summary: 修改订单
      parameters: [{name: root, in: body, schema: {$ref: "#/definitions/订单"}}]
    head: {}
  /order/delete/{ids}:
    get: {summary: 批量处理, parameters: [{name: ids, in: path, type: array, items: {type: integer}}]}
  /order/sheet:
    get: {summary: 导出订单}
  /order/note:
    post:
      summary: 添加备注
      parameters: [{name: text, in: formData, type: string, required: true, description: 备注}]
  /file/upload:
    post: {summary: 上传, parameters: [{name: file, in: formData, type: file}]}
  /stats:
    get:
      responses:
        200: {schema: {$ref: "#/definitions/Map"}}
  /broken:
    get: {parameters: [{$ref: "common.yaml#/parameters/id"}]}
definitions:
  Result:
    properties: {code: {type: integer}, msg: {type: string}}
  Result«订单»:
    allOf: [{$ref: "#/definitions/Result"}, {properties: {data: {$ref: "#/definitions/订单"}}}]
  Result«Page«订单»»:
    allOf:
      - $ref: "#/definitions/Result"
      - properties:
          data:
            properties:
              total: {type: integer}
              records: {type: array, items: {$ref: "#/definitions/订单"}}
  订单:
    type: object
    properties:
      id: {type: integer, format: int64, description: 订单编号, readOnly: true}
      customerName: {type: string, description: 客户名称}
      status: {type: integer, description: 订单状态（0待付款 1待发货 2已完成）}
      version: {type: integer, description: 版本}
      payPassword: {type: string, description: 支付密码, readOnly: true}
      parent: {$ref: "#/definitions/订单"}
      extra: {$ref: "#/definitions/Map"}
