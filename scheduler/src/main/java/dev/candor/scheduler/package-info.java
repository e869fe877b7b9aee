/** All decisions. It has no threads, locks, clock, randomness, I/O or logging. */
@NullMarked
package dev.candor.scheduler;

import org.jspecify.annotations.NullMarked;
