package dev.candor.web.draw;

import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.web.words.Text;
import java.util.List;

/** How much of a resource is held. */
public record Meter(String resource, long used, long capacity) {
  private static final int MOST_CELLS = 16;

  public static List<Meter> of(Resources used, Resources capacity, int most) {
    return Text.leading(capacity, most).stream()
        .map(name -> new Meter(name, used.get(name), capacity.get(name)))
        .toList();
  }

  public Scale scale() {
    return new Scale((double) capacity);
  }

  /** Into how many cores, GPUs or units to cut the bar, so that free ones can be counted; or 0. */
  public long cells() {
    long unit = Quantities.scale(resource);
    return capacity % unit == 0 && capacity / unit <= MOST_CELLS ? capacity / unit : 0;
  }

  public long free() {
    return Math.max(0, capacity - used);
  }

  public String percent() {
    return Text.percent(capacity == 0 ? 0 : (double) used / capacity);
  }

  /** "6 of 8". */
  public String text() {
    return Text.amount(resource, used) + " of " + Text.amount(resource, capacity);
  }
}
