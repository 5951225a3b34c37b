const reference = document.getElementById("reference");

// Without `validatorUrl: null` it would send the schema's address to an outside service.
window.SwaggerUIBundle({ domNode: reference, url: reference.dataset.schema, validatorUrl: null });

// Swagger UI's dark theme goes by a class, not by the system's scheme.
const dark = matchMedia("(prefers-color-scheme: dark)");
const followScheme = () => document.documentElement.classList.toggle("dark-mode", dark.matches);
dark.addEventListener("change", followScheme);
followScheme();
