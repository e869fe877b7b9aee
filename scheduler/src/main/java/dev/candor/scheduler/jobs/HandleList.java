package dev.candor.scheduler.jobs;

import java.util.AbstractCollection;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * Elements in order of entry, each of which leaves through its own handle. A linked hash set would
 * do the same, at several misses of the cache for each start and end.
 */
final class HandleList<T> extends AbstractCollection<T> {
  final class Handle {
    private final @Nullable T element;
    private Handle previous = this;
    private Handle next = this;

    private Handle(@Nullable T element) {
      this.element = element;
    }

    void remove() {
      previous.next = next;
      next.previous = previous;
      // A dead handle in the old generation must not keep young ones alive.
      previous = this;
      next = this;
      size--;
    }
  }

  /** Between the last and the first. */
  private final Handle joint = new Handle(null);

  private int size;

  Handle append(T element) {
    Handle handle = new Handle(element);
    handle.previous = joint.previous;
    handle.next = joint;
    joint.previous.next = handle;
    joint.previous = handle;
    size++;
    return handle;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Iterator<T> iterator() {
    return new Iterator<>() {
      private Handle at = joint;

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
