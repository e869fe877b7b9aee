/** Receipts, and who took from whom. */
@NullMarked
package dev.candor.web.preemptions;

import org.jspecify.annotations.NullMarked;
