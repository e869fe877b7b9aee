package dev.candor.server.intake;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * A number of places, of which no user may hold more than a part. Each user waits in a line of
 * their own, and the lines are served in turn, so that a long one delays only its owner.
 */
final class Gate {
  private final int placesPerUser;
  private final int longestLine;
  private final Duration longestWait;
  private final Map<String, Line> lines = new HashMap<>();

  /** Those whose first lacks only free places, in the order of their turns. */
  private final SequencedSet<Line> ready = new LinkedHashSet<>();

  private int free;

  private static final class Line {
    final String user;
    final Deque<Place> waiting = new ArrayDeque<>();
    int held;

    Line(String user) {
      this.user = user;
    }
  }

  /** One request's places. Giving them up twice is harmless. */
  final class Place implements AutoCloseable {
    private final CountDownLatch granted = new CountDownLatch(1);
    private final Line line;
    private final int size;
    private boolean closed;

    private Place(Line line, int size) {
      this.line = line;
      this.size = size;
    }

    private boolean isGranted() {
      return granted.getCount() == 0;
    }

    @Override
    public void close() {
      leave(this);
    }
  }

  Gate(int places, int placesPerUser, int longestLine, Duration longestWait) {
    this.free = places;
    this.placesPerUser = placesPerUser;
    this.longestLine = longestLine;
    this.longestWait = longestWait;
  }

  /**
   * Waits for so many places, or for all that a user may hold if that is less.
   *
   * @throws Overloaded if the user's line is full, or the wait too long
   */
  Place enter(String user, int size) {
    Place place = join(user, Math.min(size, placesPerUser));
    try {
      if (place.granted.await(longestWait.toMillis(), TimeUnit.MILLISECONDS)) {
        return place;
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    throw turnAway(place);
  }

  private synchronized Place join(String user, int size) {
    Line line = lines.computeIfAbsent(user, Line::new);
    Place place = new Place(line, size);
    line.waiting.add(place);
    serve(line);
    if (line.waiting.size() > longestLine) {
      throw turnAway(place);
    }
    return place;
  }

  private synchronized Overloaded turnAway(Place place) {
    Line line = place.line;
    boolean ownDoing = line.held > 0 && !ready.contains(line);
    leave(place);
    return new Overloaded(
        ownDoing
            ? "%s has more requests under way than the server takes from one user"
                .formatted(line.user)
            : "the server has more requests under way than it can take");
  }

  private synchronized void leave(Place place) {
    if (place.closed) {
      return;
    }
    place.closed = true;
    Line line = place.line;
    if (place.isGranted()) {
      line.held -= place.size;
      free += place.size;
    } else {
      line.waiting.removeLastOccurrence(place);
    }
    serve(line);
    if (line.held == 0 && line.waiting.isEmpty()) {
      lines.remove(line.user);
    }
  }

  /** Nobody overtakes the line whose turn it is, or a large request could wait for ever. */
  private void serve(Line changed) {
    review(changed);
    while (!ready.isEmpty() && ready.getFirst().waiting.getFirst().size <= free) {
      Line line = ready.removeFirst();
      Place place = line.waiting.removeFirst();
      line.held += place.size;
      free -= place.size;
      place.granted.countDown();
      review(line);
    }
  }

  private void review(Line line) {
    Place next = line.waiting.peekFirst();
    if (next != null && line.held + next.size <= placesPerUser) {
      ready.add(line);
    } else {
      ready.remove(line);
    }
  }
}
