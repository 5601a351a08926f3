import bisect
import heapq


def numbers(count, limit):
    state, result = 7, []
    for _ in range(count):
        state = state * 48271 % 2147483647
        result.append(state % limit)
    return result


# %% every length
for count in list(range(40)) + [100, 1000]:
    items = numbers(count, 50)
    items.sort()
    print(sum(k * item for k, item in enumerate(items)), end=" ")
print(sorted([2.5, -1.0, float("inf"), 0.0, -0.0]), sorted([[2, 1], [1, 5], [1]]))
# %% stability
pairs = [(n, k) for k, n in enumerate(numbers(30, 4))]
print(sorted(pairs, key=lambda pair: pair[0]))
print(sorted(pairs, key=lambda pair: pair[0], reverse=True))
print(sorted(pairs, reverse=True))
# %% keys are computed once, in order, while the list is empty
items = [3, 1, 2]


def key(item):
    print(item, len(items))
    return -item


items.sort(key=key)
print(items)
# %% NaN
print(sorted([2.0, float("nan"), 1.0]))  # xvm: raises ValueError
# %% the layout of a heap
heap = []
for n in numbers(25, 10):
    heapq.heappush(heap, n)
print(heap, [heapq.heappop(heap) for _ in range(5)], heap)
print(heapq.heapreplace(heap, 4), heapq.heappushpop(heap, -1), heapq.heappushpop(heap, 8), heap)
for count in (0, 1, 2, 20, 3000):
    heap = [(n, n / 2) for n in numbers(count, 1000)]
    heapq.heapify(heap)
    print(heap[:20], sum(k * item[0] for k, item in enumerate(heap)))
# %% the smallest, the largest and merging
items = numbers(20, 30)
print(heapq.nsmallest(3, items), heapq.nlargest(4, items, key=lambda n: n % 5))
print(heapq.nlargest(-1, items), list(heapq.merge([1, 4, 9], [2, 3], range(3, 6))))
print(list(heapq.merge([9, 2], [13, 12], key=lambda n: n % 10, reverse=True)))
# %% popping an empty heap
heap = [1]
heapq.heappop(heap)
heapq.heappop(heap)
# %% bisect
items = [1, 2, 2, 2, 5, 8]
print([(bisect.bisect_left(items, n), bisect.bisect(items, n)) for n in range(10)])
print(bisect.bisect_right(items, 2.5, 1, 3), bisect.bisect_left(items, 4, key=lambda n: 2 * n))
bisect.insort(items, 3)
bisect.insort_left(items, 0, lo=2)
print(items, bisect.bisect(range(0, 100, 7), 50), bisect.bisect((1.0, 2.0), 1.5))
# %% a negative lower bound
print(bisect.bisect([1], 1, -1))
