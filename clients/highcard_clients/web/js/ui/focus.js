/**
 * A control that was clicked keeps the focus, and would take the Space or arrow that is meant for
 * the replay. One that was reached with Tab keeps its keys.
 */
export function releaseClickedControls() {
  let clicked = false;
  addEventListener("pointerdown", () => (clicked = true), true);
  /** @param {KeyboardEvent} press */
  const release = (press) => {
    const { key, target } = press;
    if (key === "Tab") clicked = false;
    if (!clicked || !(target instanceof HTMLElement) || target.closest("form, dialog")) return;
    const taken =
      target.matches("select") || (key === " " && target.matches("button, summary, input"));
    if (!taken || !/^( |Arrow(Left|Right)|Home|End)$/.test(key)) return;
    press.preventDefault();
    target.blur();
  };
  addEventListener("keydown", release, true);
}
