// npm run package [-- TARGET]: builds the VSIX for a platform, this one by default.

import { install } from "./install.mjs";
import { buildVsix } from "./vsix.mjs";

install();
await buildVsix(process.argv[2]);
