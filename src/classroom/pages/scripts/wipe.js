// Moves the line between a student's picture and the reference.

addEventListener("input", ({ target }) => {
  if (target instanceof HTMLInputElement) target.parentElement?.style.setProperty("--at", `${target.value}%`);
});
