package dev.candor.store;

/**
 * What the store keeps of one stream of an ended attempt.
 *
 * @param written the length of the whole stream
 * @param start the offset of these bytes in it
 */
@SuppressWarnings("ArrayRecordComponent") // Only handed on.
public record StreamEnd(long written, long start, byte[] bytes) {}
