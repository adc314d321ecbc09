// Relative addresses, so that the page works from any folder of any static host. No file is inlined, since the
// page's Content-Security-Policy lets it fetch only from its own origin.
export default { base: "./", build: { assetsInlineLimit: 0, license: { fileName: "licences.md" } } };
