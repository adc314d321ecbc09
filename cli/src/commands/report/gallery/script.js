// Listening on the document, these work while a long page is still loading.
document.addEventListener("click", async ({ target }) => {
  if (target.id !== "copy") return;
  const [paths, status] = ["paths", "copied"].map((id) => document.getElementById(id));
  try {
    await navigator.clipboard.writeText(paths.value);
    status.textContent = "Copied";
  } catch {
    // A page that is served over plain HTTP, or in a frame, has no such clipboard.
    paths.select();
    status.textContent = document.execCommand("copy") ? "Copied" : "Selected: now copy it";
  }
});

// The filters stay in view, so one may be chosen from far down the page. Its pictures start at the worst.
document.addEventListener("change", () => {
  const heading = document.getElementById("gallery");
  if (heading.getBoundingClientRect().top < 0) heading.scrollIntoView();
});
