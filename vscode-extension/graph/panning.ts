// Dragging moves the picture, wherever it starts, and is then no click.

const CLICK_PIXELS = 4;

/** A picture that overflows its frame scrolls. One that fits is shifted. */
export class Panning {
  private shift = { x: 0, y: 0 };
  private last = { x: 0, y: 0 };
  private isDragging = false;

  constructor(
    private readonly frame: HTMLElement,
    private readonly canvas: SVGSVGElement,
  ) {
    frame.addEventListener("pointerdown", ({ clientX: x, clientY: y }) => {
      [this.last, this.isDragging] = [{ x, y }, false];
    });
    frame.addEventListener("pointermove", (event) => this.move(event));
    const swallow = (event: MouseEvent) => {
      // A click that a key makes has no count.
      if (this.isDragging && event.detail) event.stopPropagation();
    };
    frame.addEventListener("click", swallow, { capture: true });
  }

  reset(): void {
    this.shiftTo(0, 0);
  }

  private move({ buttons, clientX: x, clientY: y }: PointerEvent): void {
    const [dx, dy] = [x - this.last.x, y - this.last.y];
    if (buttons !== 1 || (!this.isDragging && Math.hypot(dx, dy) < CLICK_PIXELS)) return;
    [this.last, this.isDragging] = [{ x, y }, true];
    const { frame, shift } = this;
    const { width, height } = this.canvas.getBoundingClientRect();
    const [isWide, isTall] = [width > frame.offsetWidth, height > frame.offsetHeight];
    frame.scrollBy(isWide ? -dx : 0, isTall ? -dy : 0);
    this.shiftTo(isWide ? 0 : shift.x + dx, isTall ? 0 : shift.y + dy);
  }

  private shiftTo(x: number, y: number): void {
    this.shift = { x, y };
    this.canvas.style.translate = `${x}px ${y}px`;
  }
}
