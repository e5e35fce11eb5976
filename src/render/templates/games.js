for (const game of document.querySelectorAll(".game")) {
  const frames = [...game.querySelectorAll(".frame")];
  const moves = [...game.querySelectorAll(".moves button")];
  let current = 0;
  const show = (wanted) => {
    current = Math.max(0, Math.min(frames.length - 1, wanted));
    frames.forEach((frame, index) => (frame.hidden = index !== current));
    moves.forEach((move, index) => move.setAttribute("aria-current", index === current));
  };
  moves.forEach((move, index) => move.addEventListener("click", () => show(index)));
  for (const button of game.querySelectorAll("[data-step]")) {
    button.addEventListener("click", () => show(current + Number(button.dataset.step)));
  }
  game.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) show(current + step);
  });
  show("last" in game.dataset ? frames.length : 0);
}
