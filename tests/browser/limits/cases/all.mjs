import "./cpp.mjs";
import "./schemas.mjs";
import "./python.mjs";
import "./pages.mjs";
import "./sizes.mjs";

export { CASES } from "./table.mjs";
