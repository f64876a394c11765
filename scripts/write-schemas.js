// The last step of the build: writes schemas/ from the zod schemas.
import { writeWhole } from "../dist/config/files.js";
import { packaged } from "../dist/config/paths.js";
import { jsonSchemas } from "../dist/schemas/schemas.js";

for (const [name, schema] of Object.entries(jsonSchemas())) {
  writeWhole(packaged("schemas", `${name}.json`), `${JSON.stringify(schema, null, 2)}\n`);
}
