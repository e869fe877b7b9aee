package dev.candor.agent.attempt;

import dev.candor.agent.disk.Entry;

/**
 * A result whose hooks are released.
 *
 * @param bytes what its output and scratch folder take on disk; 0 only if it has neither
 */
record Released(Entry.Result result, long bytes) {}
