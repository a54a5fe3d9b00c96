SwaggerUIBundle({url:"openapi.json",dom_id:"#docs",deepLinking:!0,tryItOutEnabled:!0,defaultModelsExpandDepth:0,validatorUrl:null});
