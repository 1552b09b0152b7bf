// This file is one function, which controls.py has Playwright call on the matches of a selector.

/**
 * Act on the first element that is enabled, and that nothing covers.
 *
 * The check and the action happen in one go, so no dialog can open between them.
 *
 * @param {Element[]} elements
 * @param {"click" | "aim"} action Click the element, or aim arena's next keys at it as a dialog.
 * @returns {boolean} Whether there was such an element.
 */
(elements, action) => {
  /** Whether an element is still in the page, and not disabled. */
  function isEnabled(element) {
    return element.isConnected && !element.disabled && element.ariaDisabled !== "true";
  }

  /** Return the centre of an element, in the window's coordinates. */
  function centreOf(element) {
    const box = element.getBoundingClientRect();
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }

  /** Send the events of a mouse click at a point, to the element that is on top there. */
  function clickAt(point, topmost) {
    const target = topmost.shadowRoot?.elementFromPoint(point.x, point.y) ?? topmost;
    const details = {
      clientX: point.x,
      clientY: point.y,
      view: window,
      bubbles: true,
      cancelable: true,
      composed: true,
    };
    for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
      target.dispatchEvent(new PointerEvent(type, details));
    }
  }

  for (const element of elements) {
    if (!isEnabled(element)) continue;

    element.scrollIntoView({ block: "nearest" });
    const centre = centreOf(element);
    const topmost = element.getRootNode().elementFromPoint(centre.x, centre.y);
    if (!element.contains(topmost)) continue;

    if (action === "click") {
      clickAt(centre, topmost);
    } else {
      arenaGuard.aimAtDialog(element);
    }
    return true;
  }
  return false;
};
