/**
 * Installs the Helm chart against a real kube-apiserver and etcd on loopback. There is no kubelet, so no pod runs:
 * {@link io.coldvac.helm.Container} starts the jar as the pod would.
 */
@NullMarked
package io.coldvac.helm;

import org.jspecify.annotations.NullMarked;
