package dev.candor.store;

/**
 * What the store keeps of one stream of an ended attempt.
 *
 * @param written the length of the whole stream
 * @param start the offset of these bytes in it
 * @param dropped it had kept more, and gave that up to stay within its total
 */
@SuppressWarnings("ArrayRecordComponent") // Only handed on.
public record StreamEnd(long written, long start, byte[] bytes, boolean dropped) {
  public static final StreamEnd EMPTY = new StreamEnd(0, 0, new byte[0], false);
}
