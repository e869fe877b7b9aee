/** One round of scheduling. */
@NullMarked
package dev.candor.scheduler.pass;

import org.jspecify.annotations.NullMarked;
