package io.coldvac.engine.kernel;

/**
 * Sums over two arrays of one length, which is a multiple of {@link #LANES}. Every form adds in the same order, so that
 * an index gets the same links on any processor.
 */
public interface DistanceKernel {
    int LANES = 8;

    /** On the Vector API wherever the page kernel is. */
    static DistanceKernel choose() {
        return PageKernels.CHOSEN instanceof ScalarPageKernel ? new ScalarDistanceKernel() : new VectorDistanceKernel();
    }

    float squaredDifferences(float[] a, float[] b);

    float absoluteDifferences(float[] a, float[] b);

    float products(float[] a, float[] b);
}
