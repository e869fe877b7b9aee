/**
 * Pods' logs. A kubelet serves only a log's present file, and deletes all with its pod, so those of
 * submitted tasks are copied as they are written.
 */
@NullMarked
package dev.candor.kubernetes.logs;

import org.jspecify.annotations.NullMarked;
