/** The router, and its routes. */
@NullMarked
package dev.candor.federation.router;

import org.jspecify.annotations.NullMarked;
