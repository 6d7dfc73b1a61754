// With a validator's address, Swagger UI would call a public service.
SwaggerUIBundle({ url: "openapi.json", dom_id: "#docs", validatorUrl: null, defaultModelsExpandDepth: 0 });
