/** Whether the questions about the past slow down as it grows. */
@NullMarked
package dev.candor.bench.history;

import org.jspecify.annotations.NullMarked;
