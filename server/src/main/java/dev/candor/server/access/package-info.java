/** Tokens, and what their holders may do. */
@NullMarked
package dev.candor.server.access;

import org.jspecify.annotations.NullMarked;
