/** Sends the stored notices, beside the decision loop. */
@NullMarked
package dev.candor.server.delivery;

import org.jspecify.annotations.NullMarked;
