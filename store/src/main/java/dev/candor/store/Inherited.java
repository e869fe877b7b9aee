package dev.candor.store;

import dev.candor.model.job.Inheritance;
import java.util.List;

/** What the live jobs have inherited, or a part of it. */
public record Inherited(List<Setting> settings, List<Variable> variables) {
  public static final Inherited NOTHING = new Inherited(List.of(), List.of());

  /**
   * An {@link Inheritance}, with the ids of its variables in their place.
   *
   * @param rest all but its variables
   */
  public record Setting(String id, Inheritance rest, List<Long> variables) {}

  /** One that any number of settings may have. */
  public record Variable(long id, String name, String value) {
    /** No value, since this may end up in a log. */
    @Override
    public String toString() {
      return name;
    }
  }
}
