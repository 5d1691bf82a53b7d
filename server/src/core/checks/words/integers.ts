/** With repeats, ascending. */
export function primeFactors(n: number): number[] {
  const factors: number[] = [];
  let rest = n;
  for (let p = 2; p * p <= rest; p += p === 2 ? 1 : 2) {
    for (; rest % p === 0; rest /= p) factors.push(p);
  }
  return rest > 1 ? [...factors, rest] : factors;
}

export function isPrime(n: number): boolean {
  return primeFactors(n).length === 1;
}

export function divisors(n: number): number[] {
  const found = new Set([1]);
  for (const p of primeFactors(n)) for (const divisor of [...found]) found.add(divisor * p);
  return [...found].sort((a, b) => a - b);
}

export function gcd(a: number, b: number): number {
  return b === 0 ? a : gcd(b, a % b);
}
