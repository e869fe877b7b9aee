package dev.candor.web.report;

import dev.candor.model.text.Durations;
import dev.candor.web.draw.Timeline;
import dev.candor.web.words.Tone;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The times at which something held of a job. Those that overlap are one stretch. */
final class Stretches {
  private static final int FINEST = 200;

  private final NavigableMap<Long, Long> endByStart = new TreeMap<>();

  /** They come in order of their ends, so this one can only overlap the last. */
  void add(long start, long end) {
    long first = start;
    while (!endByStart.isEmpty() && endByStart.lastEntry().getValue() >= first) {
      first = Math.min(first, endByStart.pollLastEntry().getKey());
    }
    endByStart.put(first, end);
  }

  /** Stretches too close to be told apart are one bar, whose title leaves out the gaps. */
  List<Timeline.Bar> bars(Timeline timeline, Tone tone, String word) {
    long finest = (timeline.to() - timeline.from()) / FINEST;
    List<Timeline.Bar> bars = new ArrayList<>();
    Map.Entry<Long, Long> next = endByStart.firstEntry();
    while (next != null) {
      long start = next.getKey();
      long end = start;
      long length = 0;
      while (next != null && next.getKey() - end <= finest) {
        end = next.getValue();
        length += end - next.getKey();
        next = endByStart.higherEntry(next.getKey());
      }
      bars.add(timeline.bar(start, end, tone, word + ", " + Durations.format(length)));
    }
    return bars;
  }
}
