// Invented guards. Each method takes two integers and a string, so a test can call it.
class Guards {
    private static final int PAGE = 1 << 2;

    static void checkArgument(boolean holds, String message) {
        if (!holds) throw new IllegalArgumentException(message);
    }

    public static void division(int a, int b, String s) {
        if (b == 0) return;
        if (a / b == -1) throw new ArithmeticException("quotient of " + a + " is minus one");
        if (a % b < 0) throw new ArithmeticException(String.format("negative remainder %d", a % b));
    }

    public static void overflow(int a, int b, String s) {
        if (a > 0 && b > 0 && a + b < 0) throw new ArithmeticException("the sum wrapped");
        if ((long) a * b > Integer.MAX_VALUE) throw new ArithmeticException("the product is large");
        if (Math.abs(a) < 0) throw new ArithmeticException("no opposite exists");
    }

    public static void bits(int a, int b, String s) {
        if ((a >>> 28) == 0xF && (byte) a == -1) throw new IllegalStateException("all ones at both ends");
        if ((1 << b) == 0x80000000) throw new IllegalStateException("shifted into the sign");
    }

    public static void fractions(int a, int b, String s) {
        double share = (double) a / b;
        if (Double.isNaN(share)) throw new ArithmeticException("nothing of nothing");
        if ((int) share == Integer.MAX_VALUE) throw new ArithmeticException("a huge share");
    }

    public static void text(int a, int b, String s) {
        checkArgument(!s.isEmpty(), "the name is empty");
        if (s.length() == 2) throw new IllegalArgumentException(s + " has two units");
        if (s.charAt(0) < 'a') throw new IllegalArgumentException("starts badly: " + s);
        if (!"fast".equals(s)) throw new IllegalArgumentException("no such mode");
    }

    public static void choice(int a, int b, String s) {
        switch (a) {
            case 1:
            case 2:
                if (b % PAGE != 0) throw new IllegalStateException("not a whole page");
                break;
            case 3:
                return;
            default:
                throw new IllegalStateException("no case for " + a + ", even: " + (a % 2 == 0));
        }
    }
}
