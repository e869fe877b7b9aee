package dev.candor.scheduler.jobs;

import java.util.AbstractCollection;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * Elements in order of entry, each of which leaves through its own link. A linked hash set would do
 * the same, at several misses of the cache for each start and end.
 */
final class Chain<T> extends AbstractCollection<T> {
  final class Link {
    private final @Nullable T element;
    private Link previous = this;
    private Link next = this;

    private Link(@Nullable T element) {
      this.element = element;
    }

    void remove() {
      previous.next = next;
      next.previous = previous;
      // A dead link in the old generation must not keep young ones alive.
      previous = this;
      next = this;
      size--;
    }
  }

  /** Between the last and the first. */
  private final Link joint = new Link(null);

  private int size;

  Link append(T element) {
    Link link = new Link(element);
    link.previous = joint.previous;
    link.next = joint;
    joint.previous.next = link;
    joint.previous = link;
    size++;
    return link;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Iterator<T> iterator() {
    return new Iterator<>() {
      private Link at = joint;

      @Override
      public boolean hasNext() {
        return at.next.element != null;
      }

      @Override
      public T next() {
        at = at.next;
        if (at.element == null) {
          throw new NoSuchElementException();
        }
        return at.element;
      }
    };
  }
}
