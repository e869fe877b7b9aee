package dev.candor.web.draw;

/** Turns amounts into lengths that SVG takes, as percentages of the whole. */
public record Scale(double whole) {
  public String of(double amount) {
    return (whole <= 0 ? 0 : Math.round(Math.clamp(amount / whole, 0, 1) * 1_000) / 10.0) + "%";
  }

  /** The same, but never too short to be seen, unless it is nothing. */
  public String visible(double amount) {
    return of(amount <= 0 ? 0 : Math.max(amount, whole / 250));
  }
}
