/** Makes the ahead-of-time caches that the launcher starts commands from. */
@NullMarked
package dev.candor.cli.training;

import org.jspecify.annotations.NullMarked;
