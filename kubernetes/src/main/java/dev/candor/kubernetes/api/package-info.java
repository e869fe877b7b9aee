/** Talking to the API server: credentials, requests, and watches. */
@NullMarked
package dev.candor.kubernetes.api;

import org.jspecify.annotations.NullMarked;
