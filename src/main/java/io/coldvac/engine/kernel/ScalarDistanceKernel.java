package io.coldvac.engine.kernel;

/** The plain form. Its loops are unrolled by hand, since the quick compiler does not do that. */
final class ScalarDistanceKernel implements DistanceKernel {
    @Override
    public float squaredDifferences(float[] a, float[] b) {
        float s0 = 0;
        float s1 = 0;
        float s2 = 0;
        float s3 = 0;
        for (int i = 0; i < a.length; i += LANES) {
            s0 += square(a[i] - b[i]) + square(a[i + 4] - b[i + 4]);
            s1 += square(a[i + 1] - b[i + 1]) + square(a[i + 5] - b[i + 5]);
            s2 += square(a[i + 2] - b[i + 2]) + square(a[i + 6] - b[i + 6]);
            s3 += square(a[i + 3] - b[i + 3]) + square(a[i + 7] - b[i + 7]);
        }
        return (s0 + s1) + (s2 + s3);
    }

    @Override
    public float absoluteDifferences(float[] a, float[] b) {
        float s0 = 0;
        float s1 = 0;
        float s2 = 0;
        float s3 = 0;
        for (int i = 0; i < a.length; i += LANES) {
            s0 += Math.abs(a[i] - b[i]) + Math.abs(a[i + 4] - b[i + 4]);
            s1 += Math.abs(a[i + 1] - b[i + 1]) + Math.abs(a[i + 5] - b[i + 5]);
            s2 += Math.abs(a[i + 2] - b[i + 2]) + Math.abs(a[i + 6] - b[i + 6]);
            s3 += Math.abs(a[i + 3] - b[i + 3]) + Math.abs(a[i + 7] - b[i + 7]);
        }
        return (s0 + s1) + (s2 + s3);
    }

    @Override
    public float products(float[] a, float[] b) {
        float s0 = 0;
        float s1 = 0;
        float s2 = 0;
        float s3 = 0;
        for (int i = 0; i < a.length; i += LANES) {
            s0 += a[i] * b[i] + a[i + 4] * b[i + 4];
            s1 += a[i + 1] * b[i + 1] + a[i + 5] * b[i + 5];
            s2 += a[i + 2] * b[i + 2] + a[i + 6] * b[i + 6];
            s3 += a[i + 3] * b[i + 3] + a[i + 7] * b[i + 7];
        }
        return (s0 + s1) + (s2 + s3);
    }

    private static float square(float value) {
        return value * value;
    }
}
