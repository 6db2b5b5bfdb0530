// Stands in for node:path in the bundle. It is Node's own code, without the 9 ms that Deno takes to
// load node:path and node:process.
// @ts-types="npm:@types/path-browserify@1.0.3"
import path from "npm:path-browserify@1.0.1";

export const { basename, dirname, extname, isAbsolute, join, normalize, relative, resolve } = path;
