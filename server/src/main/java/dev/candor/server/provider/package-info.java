/** Signing in with OpenID Connect. */
@NullMarked
package dev.candor.server.provider;

import org.jspecify.annotations.NullMarked;
