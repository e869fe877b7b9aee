/** Reasons in words, and the answers to questions about the present state. */
@NullMarked
package dev.candor.scheduler.explain;

import org.jspecify.annotations.NullMarked;
