package dev.candor.store;

/**
 * Which part of one stream of an ended attempt the store has.
 *
 * @param written the length of the whole stream
 * @param dropped it had kept more, and gave that up to stay within its total
 */
public record KeptEnd(long written, long start, long length, boolean dropped) {
  public static final KeptEnd EMPTY = new KeptEnd(0, 0, 0, false);
}
