/** The answer to why a job waits, or how it came to stand as it does. */
@NullMarked
package dev.candor.cli.why;

import org.jspecify.annotations.NullMarked;
