/** The HTTP plumbing that a server and a router share. */
@NullMarked
package dev.candor.server.http;

import org.jspecify.annotations.NullMarked;
